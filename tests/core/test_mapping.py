import pytest

from gait_core.skeletons import BODY_LANDMARKS, Skeleton, map_points, map_rig, remap

LEG, ARM = ("hip", "knee", "ankle", "foot"), ("shoulder", "elbow", "wrist", "hand")

# The sides' marks; pelvis, spine, neck and head; a leg; a collar bone and an arm.
RIGS = {
    "Mixamo": (
        "Left Right",
        "mixamorig:Hips mixamorig:Spine1 mixamorig:Neck mixamorig:Head",
        "mixamorig:*UpLeg mixamorig:*Leg mixamorig:*Foot mixamorig:*ToeBase",
        "mixamorig:*Shoulder mixamorig:*Arm mixamorig:*ForeArm mixamorig:*Hand *HandMiddle1",
    ),
    "Biped": (
        "L R",
        "Bip01~Pelvis Bip01~Spine Bip01~Neck Bip01~Head",
        "Bip01~*~Thigh Bip01~*~Calf Bip01~*~Foot Bip01~*~Toe0",
        "Bip01~*~Clavicle Bip01~*~UpperArm Bip01~*~Forearm Bip01~*~Hand Bip01~*~Finger2",
    ),
    "Unreal": (
        "l r",
        "pelvis spine_02 neck_01 head",
        "thigh_* calf_* foot_* ball_*",
        "clavicle_* upperarm_* lowerarm_* hand_* middle_01_*",
    ),
    "Xsens": (
        "Left Right",
        "Pelvis T12 Neck Head",
        "*UpperLeg *LowerLeg *Foot *Toe",
        "*Shoulder *UpperArm *ForeArm *Hand *Carpus",
    ),
    "Rokoko, with a character's name": (
        "Left Right",
        "Ana_Hips Ana_Spine2 Ana_Neck Ana_Head",
        "Ana_*Thigh Ana_*Shin Ana_*Foot Ana_*Toe",
        "Ana_*Shoulder Ana_*Arm Ana_*ForeArm Ana_*Hand Ana_*Finger3Metacarpal",
    ),
    "Daz": (
        "l r",
        "hip abdomenUpper neckLower head",
        "*ThighBend *Shin *Foot *Toe",
        "*Collar *ShldrBend *ForearmBend *Hand *Mid1",
    ),
    "SMPL": (
        "L R",
        "Pelvis Spine2 Neck Head",
        "*_Hip *_Knee *_Ankle *_Foot",
        "*_Collar *_Shoulder *_Elbow *_Wrist *_Hand",
    ),
    "VRoid": (
        "L R",
        "J_Bip_C_Hips J_Bip_C_Spine J_Bip_C_Neck J_Bip_C_Head",
        "J_Bip_*_UpperLeg J_Bip_*_LowerLeg J_Bip_*_Foot J_Bip_*_ToeBase",
        "J_Bip_*_Shoulder J_Bip_*_UpperArm J_Bip_*_LowerArm J_Bip_*_Hand J_Bip_*_Middle1",
    ),
    "Numbered by an exporter": (
        "Lf Rt",
        "Hips_01 Spine_02 Neck_03 Head_04",
        "*UpLeg_05 *Leg_06 *Foot_07 *ToeBase_08",
        "*Shoulder_09 *Arm_010 *ForeArm_011 *Hand_012 *HandMiddle1_013",
    ),
    "Auto-Rig Pro": (
        "l r",
        "root.x spine_01.x neck.x head.x",
        "thigh_stretch.* leg_stretch.* foot.* toes_01.*",
        "shoulder.* arm_stretch.* forearm_stretch.* hand.* middle1.*",
    ),
    "Blender": (
        "L R",
        "hips spine neck head",
        "thigh.* shin.* foot.* toe.*",
        "shoulder.* upper_arm.* forearm.* hand.* palm.02.*",
    ),
}

# The sides' marks; what is the knee, ankle, heel, foot, shoulder, elbow and wrist; other markers.
MARKER_SETS = {
    "Plug-in Gait": ("L R", "*KNE *ANK *HEE *TOE *SHO *ELB *WRA+*WRB", "*ASI *PSI *THI *TIB"),
    "CMU": ("L R", "*KNE *ANK *HEE *TOE *SHO *ELB *WRA+*WRB", "*FWT *BWT *SHN *MT5 *FRM"),
    "Helen Hayes": (
        "L R",
        "*.Knee *.Ankle *.Heel *.Toe *.Shoulder *.Elbow *.Wrist",
        "*.ASIS V.Sacral *.Thigh *.Shank",
    ),
    "Qualisys CAST": (
        "L R",
        "*_FLE+*_FME *_FAL+*_TAM *_FCC *_FM2 *_SAJ *_HLE *_RSP+*_USP",
        "*_IAS *_IPS *_FM1 *_TH1",
    ),
    "IOR": ("L R", "*LE+*ME *LM+*MM *CA *SM *AC *ELB *RAD+*ULN", "*ASIS *PSIS *GT *FM *VM"),
    "OptiTrack": (
        "L R",
        "*KneeOut *AnkleOut *Heel *ToeIn+*ToeOut *ShoulderTop *ElbowOut *WristOut+*WristIn",
        "Waist*Front Waist*Back *Thigh *Shin",
    ),
    "OpenCap": (
        "L r",
        "*_knee_study+*_mknee_study *_ankle_study *_calc_study *_toe_study *_shoulder_study "
        "*_lelbow_study *_lwrist_study+*_mwrist_study",
        "*.ASIS_study *.PSIS_study",
    ),
    "OpenPose and Pose2Sim": (
        "L R",
        "*Knee *Ankle *Heel *BigToe+*SmallToe *Shoulder *Elbow *Wrist",
        "*Hip Nose",
    ),
    "Human Body Model": ("L R", "*LEK *LM *HEE *TOE *SHO *LEE+*MEE *LW+*MW", "*ASIS *PSIS *GTRO"),
    "Spelled out": (
        "Left Right",
        "*LateralKnee+*MedialKnee *LateralMalleolus+*MedialMalleolus *Heel *Toe *Acromion "
        "*LateralElbow *Radius+*Ulna",
        "*ASIS *PSIS",
    ),
    "MediaPipe": (
        "left right",
        "*_knee *_ankle *_heel *_foot_index *_shoulder *_elbow *_wrist",
        "*_hip *_ear",
    ),
}


@pytest.mark.parametrize("rig", RIGS)
def test_rigs_map_by_themselves(rig):
    marks, trunk, leg, arm = (part.split() for part in RIGS[rig])
    joints, parents = list(trunk), [-1, 0, 1, 2]
    expected = dict(zip(BODY_LANDMARKS, trunk, strict=False))
    for side, mark in zip(("left", "right"), marks, strict=True):
        for chain, parts, root in ((leg, LEG, 0), (arm, ARM, 1)):
            parents += [root, *range(len(joints), len(joints) + len(chain) - 1)]
            joints += [joint.replace("*", mark) for joint in chain]
            expected |= {f"{side}_{p}": j for p, j in zip(parts, joints[-4:], strict=True)}
    skeleton = map_rig(tuple(joint.replace("~", " ") for joint in joints), tuple(parents))
    assert skeleton.landmarks == {name: {j.replace("~", " "): 1} for name, j in expected.items()}


@pytest.mark.parametrize("marker_set", MARKER_SETS)
def test_marker_sets_map_by_themselves(marker_set):
    marks, named, others = (part.split() for part in MARKER_SETS[marker_set])
    names = "+".join(named + others)
    joints = dict.fromkeys(j for mark in marks for j in names.replace("*", mark).split("+"))
    landmarks = map_points(tuple(joints)).landmarks
    for side, mark in zip(("left", "right"), marks, strict=True):
        for part, markers in zip(("knee", "ankle", "heel", "foot", *ARM[:3]), named, strict=True):
            assert set(landmarks[f"{side}_{part}"]) == set(markers.replace("*", mark).split("+"))
    assert {"pelvis", "spine", "neck", "left_hand"} <= landmarks.keys()
    assert all(sum(weights.values()) == pytest.approx(1) for weights in landmarks.values())


def test_a_persons_mapping_replaces_removes_and_completes():
    skeleton = Skeleton(("a", "b", "c"), (), {"head": {"a": 1}, "left_hip": {"a": 0.9, "b": 0.1}})
    found = remap(skeleton, {"head": [], "left_hip": ["b", "a"], "right_hip": ["c"]}).landmarks
    assert found == {
        "pelvis": {"a": 0.45, "b": 0.05, "c": 0.5},
        "left_hip": {"a": 0.9, "b": 0.1},
        "right_hip": {"c": 1},
    }


def test_without_ankles_or_heels_a_foot_is_the_ankle():
    joints = tuple(f"{side}_{part}" for side in "lr" for part in ("hip", "knee", "foot"))
    assert map_points(joints).landmarks["left_ankle"] == {"l_foot": 1}
