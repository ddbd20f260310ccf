"""ClickHouse's HTTP interface in front of chDB, ClickHouse's embedded build, which cannot listen itself."""
