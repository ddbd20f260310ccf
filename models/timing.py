from typing import Literal

TIMING_WORKFLOW = "timing"

# What one of its runs does.
TimingJob = Literal["prompt-steps", "steps", "best-time", "profiles"]
