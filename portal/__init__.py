import gc

# Python's own pace, every 700 objects, takes a fifth of a start and grows with a study's cycles.
gc.set_threshold(20_000)
