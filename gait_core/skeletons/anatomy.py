"""The body that every layout is mapped onto."""

SIDES = ("left", "right")
_LIMB = ("shoulder", "elbow", "wrist", "hand", "hip", "knee", "ankle", "foot")

# The 20 landmarks of the Kinect v1 layout, on which the methods are defined. "foot" is the toes.
BODY_LANDMARKS = (
    "pelvis",
    "spine",
    "neck",
    "head",
    *(f"{side}_{part}" for side in SIDES for part in _LIMB),
)
LANDMARKS = (*BODY_LANDMARKS, "left_heel", "right_heel")

# Parent and child of the 19 segments.
SEGMENTS = (
    ("pelvis", "spine"),
    ("spine", "neck"),
    ("neck", "head"),
    *(
        segment
        for side in SIDES
        for segment in (
            ("neck", f"{side}_shoulder"),
            (f"{side}_shoulder", f"{side}_elbow"),
            (f"{side}_elbow", f"{side}_wrist"),
            (f"{side}_wrist", f"{side}_hand"),
            ("pelvis", f"{side}_hip"),
            (f"{side}_hip", f"{side}_knee"),
            (f"{side}_knee", f"{side}_ankle"),
            (f"{side}_ankle", f"{side}_foot"),
        )
    ),
)

# The eight body components, each with the landmarks that it alone moves.
COMPONENTS = {
    "head": ("head",),
    "torso": ("pelvis", "spine", "neck", "left_shoulder", "right_shoulder"),
    **{f"{side}_arm": (f"{side}_elbow", f"{side}_wrist", f"{side}_hand") for side in SIDES},
    **{f"{side}_thigh": (f"{side}_hip", f"{side}_knee") for side in SIDES},
    **{f"{side}_lower_leg": (f"{side}_ankle", f"{side}_foot") for side in SIDES},
}
