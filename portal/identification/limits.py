"""The stated limits of identification."""

LEARNING_CYCLES = {"skeleton": 20_000, "silhouette": 2_000}  # a larger study is sampled
TEMPLATE_BYTES = 1 << 30  # of one index or extraction
CSV_NUMBERS = 20_000_000
QUERY_BYTES = 32 << 20  # the files of one search, unpacked
MATCHES = 5_000
MAP_POINTS = 10_000  # a larger study is sampled
