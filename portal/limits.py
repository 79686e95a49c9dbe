"""The portal's stated limits. The readers' own, on frames and joints, are in gait_core."""

FILE_BYTES = 1 << 30  # one recording's file, or all the images of one sequence
REQUEST_BYTES = 4 << 30  # one upload request
REQUEST_FILES = 2_000
UNPACKED_ZIP_BYTES = 20 << 30
ZIP_MEMBERS = 500_000
ZIP_RATIO = 200  # unpacked over packed size; recordings reach about 10
PATH_LENGTH = 500
LABEL_LENGTH = 100
LABEL_TABLE_BYTES = 50 << 20
JOB_HOURS = 12
EXPORTED_CYCLES = 200_000
