import gc

# Python's own pace, every 2,000 objects, slows a start, and the loading of a study's cycles.
gc.set_threshold(20_000)
