from bench import faults


def test_no_push_is_doubled_or_unaccounted_for_while_every_process_is_killed(tmp_path):
    """The benchmark's short form. It raises with each promise that was broken."""
    runs = faults.run(tmp_path, subscribers=4000, seed=1, short=True)["runs"]
    assert {name: (run["status"], run["double_pushes"]) for name, run in runs.items()} == {
        "kill everything in turn": ("completed", 0),
        "wipe Redis": ("failed", 0),
    }
    assert runs["kill everything in turn"]["accepted"] > 3500
