<!-- ClickHouse sizes its caches and pools for a machine of its own. Here it shares a small one. -->
<clickhouse>
  <logger>
    <level>warning</level>
    <console>1</console>
  </logger>
  <mark_cache_size>33554432</mark_cache_size>
  <index_mark_cache_size>8388608</index_mark_cache_size>
  <primary_index_cache_size>16777216</primary_index_cache_size>
  <query_condition_cache_size>8388608</query_condition_cache_size>
  <uncompressed_cache_size>0</uncompressed_cache_size>
  <mmap_cache_size>0</mmap_cache_size>
  <background_pool_size>2</background_pool_size>
  <background_merges_mutations_concurrency_ratio>4</background_merges_mutations_concurrency_ratio>
  <background_schedule_pool_size>8</background_schedule_pool_size>
  <merges_mutations_memory_usage_soft_limit>134217728</merges_mutations_memory_usage_soft_limit>
  <database_atomic_delay_before_drop_table_sec>10</database_atomic_delay_before_drop_table_sec>
  <merge_tree>
    <!-- A merge holds one block of each of its parts in memory. -->
    <merge_max_block_size>2048</merge_max_block_size>
    <max_parts_to_merge_at_once>20</max_parts_to_merge_at_once>
    <!-- The stock values exceed the pool above, and no mutation would ever start. -->
    <number_of_free_entries_in_pool_to_execute_mutation>2</number_of_free_entries_in_pool_to_execute_mutation>
    <number_of_free_entries_in_pool_to_lower_max_size_of_merge>2</number_of_free_entries_in_pool_to_lower_max_size_of_merge>
    <number_of_free_entries_in_pool_to_execute_optimize_entire_partition>2</number_of_free_entries_in_pool_to_execute_optimize_entire_partition>
    <!-- Kafka offsets are committed once an insert is answered, so it has to be on the disk by then. -->
    <fsync_after_insert>1</fsync_after_insert>
    <fsync_part_directory>1</fsync_part_directory>
  </merge_tree>
</clickhouse>
