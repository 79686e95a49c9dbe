"""Small synthetic files of every format, written without the product's own readers."""

import json
import struct
from functools import cache

import numpy as np
from scipy.spatial.transform import Rotation

from gait_core.formats import to_csv, to_npz
from gait_core.motion import Overrides
from gait_core.reading import read_bytes
from gait_core.skeletons import AZURE_KINECT, BODY_LANDMARKS, KINECT_V1, KINECT_V2, SIDES
from gait_core.synthetic import SyntheticWalker


def read_one(name, content, skeleton=None, **overrides):
    content, skeleton = (c.encode() if isinstance(c, str) else c for c in (content, skeleton))
    (motion,) = read_bytes(name, content, skeleton=skeleton, overrides=Overrides(**overrides))
    return motion


def notes_on(motion, topic):
    return " ".join(note.text for note in motion.notes if note.topic == topic)


def body_of(motion):
    return motion.landmarks(BODY_LANDMARKS)


@cache
def walk(duration_s=3.0, fps=30.0, heading_deg=180.0):
    """By default towards a sensor at the origin, from 5 m away."""
    motion = SyntheticWalker().walk(duration_s, fps, heading_deg=heading_deg)
    motion.positions[...] += (0, 0, 5)
    motion.positions.flags.writeable = False
    return motion


def as_layout(layout, motion):
    """(frames, joints, 3). A joint that is no landmark sits just off its parent."""
    positions = np.zeros((motion.frame_count, len(layout.joints), 3))
    landmarks = {next(iter(weights)): name for name, weights in layout.landmarks.items()}
    for parent, joint in [(0, 0), *layout.bones]:
        name = landmarks.get(layout.joints[joint])
        positions[:, joint] = motion.landmark(name) if name else positions[:, parent] + (0, 0.02, 0)
    return positions


def lines(rows, delimiter=","):
    def cell(value):
        return f"{value:.6f}".replace("nan", "") if isinstance(value, float) else str(value)

    return "".join(delimiter.join(map(cell, row)) + "\n" for row in rows)


def wide_table(positions, layout=KINECT_V2, times=None, header=True, bodies=None):
    times = np.arange(len(positions)) / 30 if times is None else times
    leading = {"Timestamp": times} | ({} if bodies is None else {"TrackingId": bodies})
    names = [*leading, *(f"{joint}{axis}" for joint in layout.joints for axis in "XYZ")]
    rows = zip(*leading.values(), positions.reshape(len(positions), -1).tolist(), strict=True)
    return lines([names] * header + [[*first, *rest] for *first, rest in rows])


def long_table(positions, layout=KINECT_V2, header=True, named=True, states=None):
    states = np.full(positions.shape[:2], 2) if states is None else states
    return lines(
        [["frame", "time_ms", "joint", "x", "y", "z", "state"]] * header
        + [
            [frame, frame * 100 / 3, name if named else joint, *point, states[frame, joint]]
            for frame, pose in enumerate(positions.tolist())
            for joint, (name, point) in enumerate(zip(layout.joints, pose, strict=True))
        ]
    )


def kgbd_text(motion):
    names = [j.replace("Left", "-Left").replace("Right", "-Right") for j in KINECT_V1.joints]
    names[0], names[2] = "Hip-centro", "Shoulder-Center"
    order = (3, 2, 8, 4, 9, 5, 10, 6, 11, 7, 1, 0, 16, 12, 17, 13, 18, 14, 19, 15)
    poses = as_layout(KINECT_V1, motion).tolist()
    return lines([[names[j], *pose[j]] for pose in poses for j in order], ";")


def azure_json(bodies):
    """From {id: (frames, 32, 3) in metres, Y up}, to the sensor's millimetres, Y down."""
    frames = [
        {
            "timestamp_usec": 200_000 + round(frame * 1e6 / 30),
            "bodies": [
                {"body_id": body, "joint_positions": (poses[frame] * (-1e3, -1e3, 1e3)).tolist()}
                for body, poses in bodies.items()
                if frame < len(poses)
            ],
        }
        for frame in range(max(map(len, bodies.values())))
    ]
    return json.dumps({"frames": frames, "joint_names": AZURE_KINECT.joints})


def markers(motion):
    """Plug-in Gait's lower body, in metres and Y up."""
    left = motion.landmark("left_hip") - motion.landmark("right_hip")
    forward = np.cross(left, (0, 1, 0))
    top = (motion.landmark("left_hip") + motion.landmark("right_hip")) / 2 + (0, 0.07, 0)
    points = {}
    for side, out in zip(SIDES, (left, -left), strict=True):
        ankle, toes = motion.landmark(f"{side}_ankle"), motion.landmark(f"{side}_foot")
        for marker, path in {
            "ASI": top + 0.7 * out + 0.27 * forward,
            "PSI": top + 0.25 * out - 0.7 * forward,
            "KNE": motion.landmark(f"{side}_knee"),
            "ANK": ankle,
            "HEE": ankle + 0.4 * (ankle - toes) - (0, 0.05, 0),
            "TOE": toes,
        }.items():
            points[side[0].upper() + marker] = path.copy()
    return points


def trc_text(points, fps=30, unit="mm"):
    values = np.hstack(list(points.values()), dtype=float) * 1000
    top = [
        ["PathFileType", 4, "(X/Y/Z)", "walk.trc"],
        ["DataRate", "CameraRate", "NumFrames", "NumMarkers", "Units"],
        [fps, fps, len(values), len(points), unit],
        ["Frame#", "Time", *(cell for name in points for cell in (name, "", ""))],
        ["", "", *(f"{axis}{n + 1}" for n in range(len(points)) for axis in "XYZ")],
        [],
    ]
    return lines(top + [[n + 1, n / fps, *row] for n, row in enumerate(values.tolist())], "\t")


def c3d_bytes(points, fps=30, *, first_frame=1, dec=False, integers=False, **extra):
    """Millimetres, Z up; NaN gets a negative residual. `extra` is GROUP_NAME=values."""

    def floats(values):
        bits = (np.asarray(values, "<f4") * np.float32(4 if dec else 1)).view("<u4")
        return ((bits << 16 | bits >> 16) if dec else bits).tobytes()

    def entry(group, name, body):
        link = struct.pack("<H", len(body) + 3)
        return struct.pack("bb", len(name), group) + name.encode() + link + body + b"\0"

    def parameter(values):
        array = np.asarray(values)
        if array.dtype.kind == "U":
            array = np.char.ljust(array, max(1, array.itemsize // 4))
            kind, data = -1, "".join(array.ravel()).encode("latin-1")
            shape = (len(data) // array.size, *array.shape)
        elif array.dtype.kind == "f":
            kind, shape, data = 4, array.shape[::-1], floats(array.ravel())
        else:
            kind, shape, data = 2, array.shape[::-1], array.astype("<u2").tobytes()
        return struct.pack("bB", kind, len(shape)) + bytes(shape) + data

    xyz = np.stack(list(points.values()), axis=1)[..., [0, 2, 1]] * (1000, -1000, 1000)
    scale, labels = 0.25 if integers else -1.0, list(points)
    last_frame = min(first_frame + len(xyz) - 1, 65_535)
    values = {
        "POINT_USED": len(labels),
        "POINT_FRAMES": min(len(xyz), 65_535),
        "POINT_RATE": float(fps),
        "POINT_SCALE": scale,
        "POINT_UNITS": "mm",
        "POINT_LABELS": labels[:255],
        **({"POINT_LABELS2": labels[255:]} if labels[255:] else {}),
    } | extra
    groups = list(dict.fromkeys(key.split("_")[0] for key in values))
    section = b"".join(entry(-number, name, b"") for number, name in enumerate(groups, 1))
    for key, value in values.items():
        group, name = key.split("_", 1)
        section += entry(groups.index(group) + 1, name, parameter(value))
    blocks = (len(section) + 8) // 512 + 1
    header = struct.pack("<BB5H", 2, 80, len(labels), 0, first_frame, last_frame, 0)
    header += floats([scale]) + struct.pack("<2H", blocks + 2, 0) + floats([fps])
    samples = np.concatenate([np.nan_to_num(xyz, nan=1), -1.0 * np.isnan(xyz[..., :1])], axis=2)
    return (
        header.ljust(512, b"\0")
        + (bytes([1, 80, blocks, 85 if dec else 84]) + section).ljust(512 * blocks, b"\0")
        + ((samples / scale).round().astype("<i2").tobytes() if integers else floats(samples))
    )


# Joint -> its parent, and its offset in metres.
RIG = {"Hips": (None, (0, 0, 0)), "Spine": ("Hips", (0, 0.2, 0)), "Neck": ("Spine", (0, 0.3, 0))}
RIG["Head"] = ("Neck", (0, 0.1, 0))
for _side, _x in (("Left", 1), ("Right", -1)):
    RIG |= {
        f"{_side}Arm": ("Spine", (0.18 * _x, 0.25, 0)),
        f"{_side}ForeArm": (f"{_side}Arm", (0.28 * _x, 0, 0)),
        f"{_side}Hand": (f"{_side}ForeArm", (0.25 * _x, 0, 0)),
        f"{_side}UpLeg": ("Hips", (0.09 * _x, -0.05, 0)),
        f"{_side}Leg": (f"{_side}UpLeg", (0, -0.42, 0.04)),
        f"{_side}Foot": (f"{_side}Leg", (0, -0.4, -0.04)),
    }
END_SITE = (0, -0.04, 0.14)


def rig_poses(frames=8, rig=RIG):
    """Each joint's rotations, and the positions that SciPy finds for them."""
    rng = np.random.default_rng(0)
    ramp = np.linspace(0.9, 1, frames)[:, None]
    turns = {joint: Rotation.from_rotvec(rng.uniform(-0.15, 0.15, 3) * ramp) for joint in rig}
    world, places = {None: Rotation.identity()}, {None: (0, 0.9, 0) + ramp * (0, 0, 1)}
    for joint, (parent, offset) in rig.items():
        places[joint] = places[parent] + world[parent].apply(offset)
        world[joint] = world[parent] * turns[joint]
    del places[None]
    return turns, places


def bvh_text(rig=RIG, turns=None, *, orders=("ZXY",), per_metre=100, six_channels=False):
    usual_turns, places = rig_poses(rig=rig)
    turns, columns = turns or usual_turns, []

    def offset(vector):
        return "OFFSET " + lines([(np.array(vector, float) * per_metre).tolist()], " ")

    def block(joint):
        parent, vector = rig[joint]
        order = orders[list(rig).index(joint) % len(orders)]
        channels = [f"{axis}rotation" for axis in order]
        if six_channels or parent is None:
            channels[:0] = ["Xposition", "Yposition", "Zposition"]
            place = places[joint] if parent is None else np.tile(vector, (len(places[joint]), 1))
            columns.append(place * per_metre)
            vector = (0.5, 0.5, 0.5)  # to be replaced by the channels
        columns.append(turns[joint].as_euler(order, degrees=True))
        children = "".join(block(child) for child in rig if rig[child][0] == joint)
        return (
            f"{'JOINT' if parent else 'ROOT'} {joint}\n{{\n{offset(vector)}"
            f"CHANNELS {len(channels)} {' '.join(channels)}\n"
            + (children or f"End Site\n{{\n{offset(END_SITE)}}}\n")
            + "}\n"
        )

    tree = block(next(iter(rig)))
    rows = np.hstack(columns).tolist()
    return f"HIERARCHY\n{tree}MOTION\nFrames: {len(rows)}\nFrame Time: .0083333\n{lines(rows, ' ')}"


# Bone -> its parent, direction, length, axis (with its order) and degrees of freedom.
BONES = {}
for _s, _x in (("l", 1), ("r", -1)):
    BONES |= {
        f"{_s}hipjoint": ("root", (0.6 * _x, -0.8, 0), 2.5, (0, 0, 0), "XYZ", ""),
        f"{_s}femur": (f"{_s}hipjoint", (0, -0.96, 0.28), 7, (10, 5, 20 * _x), "ZXY", "zyx"),
        f"{_s}tibia": (f"{_s}femur", (0, -1, 0), 7.5, (0, 0, 20 * _x), "XYZ", "x"),
        f"{_s}foot": (f"{_s}tibia", (0, 0, 1), 2, (-90, 0, 20 * _x), "XYZ", "xz"),
    }


def acclaim_texts(frames=6, radians=False, length=0.45):
    """An ASF, an AMC, and the far end of each bone in metres, by SciPy."""
    rng, per_degree = np.random.default_rng(1), np.pi / 180 if radians else 1.0
    channels = {
        "root": np.hstack([np.tile((1.0, 16, -3), (frames, 1)), rng.normal(0, 4, (frames, 3))])
    }
    world = {"root": Rotation.from_euler("xyz", channels["root"][:, 3:], degrees=True)}
    ends = {"root": channels["root"][:, :3].copy()}
    channels["root"][:, 3:] *= per_degree
    asf = f":version 1.10\n:units\n  length {length}\n  angle {'rad' if radians else 'deg'}\n"
    asf += ":root\n  order TX TY TZ RX RY RZ\n  axis XYZ\n  position 0 0 0\n:bonedata\n"
    for name, (parent, direction, size, axis, order, dof) in BONES.items():
        angles = [axis["XYZ".index(letter)] for letter in order]
        own = Rotation.from_euler(order.lower(), angles, degrees=True)
        world[name] = world[parent]
        if dof:
            degrees = rng.normal(0, 4, (frames, len(dof)))
            world[name] = world[parent] * own * Rotation.from_euler(dof, degrees, True) * own.inv()
            channels[name] = degrees * per_degree
        ends[name] = ends[parent] + world[name].apply(np.multiply(direction, size))
        fields = [["begin"], ["name", name], ["direction", *direction], ["length", size]]
        fields += [["axis", *(angle * per_degree for angle in axis), order]]
        asf += lines(fields + [["dof", *(f"r{d}" for d in dof)]] * bool(dof) + [["end"]], " ")
    asf += ":hierarchy\n  begin\n" + lines([(b[0], n) for n, b in BONES.items()], " ") + "  end\n"
    amc = ":FULLY-SPECIFIED\n" + "".join(
        lines([[frame + 1], *([name, *rows[frame]] for name, rows in channels.items())], " ")
        for frame in range(frames)
    )
    return asf, amc, {name: end / length * 0.0254 for name, end in ends.items()}


@cache
def samples():
    """File name -> a small valid file. `07.asf` is the skeleton of the AMC."""
    motion = walk(0.4)
    joints = as_layout(KINECT_V2, motion)
    asf, amc, _ = acclaim_texts()
    files = {
        "07.asf": asf,
        "07_01.amc": amc,
        "rig.bvh": bvh_text(),
        "kgbd.txt": kgbd_text(motion),
        "markers.trc": trc_text(markers(motion)),
        "markers.c3d": c3d_bytes(markers(motion)),
        "wide.csv": wide_table(joints, bodies=[72057594037927937] * len(joints)),
        "wide-bare.csv": wide_table(joints, header=False),
        "long.csv": long_table(joints),
        "long-bare.csv": long_table(joints, header=False, named=False),
        "azure.json": azure_json({1: as_layout(AZURE_KINECT, motion)}),
        "own.csv": to_csv(motion),
        "own.npz": to_npz(motion),
    }
    return {name: f.encode() if isinstance(f, str) else f for name, f in files.items()}
