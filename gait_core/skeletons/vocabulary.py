"""What rigs and marker sets call the parts of the body.

Each landmark lists recipes, best first. A recipe names the joints to average, by their stems (see
`names.py`): `a|b` is either spelling and `a*2` counts twice. Under a limb's landmark a stem is of
that side; elsewhere `left.a` and `right.a` name a side. A joint serves the first landmark that it
alone makes, which is why a "leg" is the shin in one rig and the thigh in another.
"""

Recipes = dict[str, tuple[str, ...]]

ASIS = "asi|asis|ias|fwt|waistfront|frontwaist"
PSIS = "psi|psis|ips|bwt|waistback|backwaist"
SACRUM = "sacr|sacral|vsacral|sacrum|sac|vsac"
HIP_CENTRE = "hjc|hipjc|hipcentre|hipcenter"
_C7 = "c7|cv7|spinetop"
_NOTCH = "clav|ij|jn|snj|sjn"
_HEEL = "heel|hee|calc|fcc|ca|cal|calcaneus|heelback"
_FIRST_METATARSAL = "mt1|fm1|fm|fmh|dmt1|1meta|meta1|toemed|toein"
_FIFTH_METATARSAL = "mt5|fm5|vm|vmh|dmt5|5meta|meta5|toelat|toeout|forefoot5|met"
_KNEE = "knee|kne|kneelat|latknee|lknee|kneeout|knee1|fle|lek|le|lfc|lfe|lepi|lkn"
_INNER_KNEE = "mknee|kneemed|medknee|kneein|knm|knem|mkne|fme|mek|me|mfc|mfe|mepi|mkn"
_ANKLE = "ankle|ank|anklelat|latankle|lankle|ankleout|fal|lm|lmal|latmal|mallat|mal|mall|lma"
_INNER_ANKLE = "mankle|anklemed|medankle|anklein|ankm|mank|med|tam|mm|mmal|medmal|malmed|mma"
_ELBOW = "elbow|elb|lelbow|elbowlat|latelbow|elbowout|hle|lel|lee"
_INNER_ELBOW = "melbow|elbowmed|medelbow|elbowin|elbm|hme|mel|mee"
_RADIUS = "wra|lwrist|wristlat|latwrist|wristout|rsp|rad|radius|faradius|lw|iwr"
_ULNA = "wrb|mwrist|wristmed|medwrist|wristin|usp|uhe|uln|ulna|faulna|mw|owr"


def _both(stems: str) -> str:
    return " ".join(
        "|".join(f"{side}.{stem}" for stem in stems.split("|")) for side in ("left", "right")
    )


# Joint centres and skin markers, named after where they are.
POINTS: Recipes = {
    "pelvis": (
        f"{_both(ASIS)} {_both(PSIS)}",
        f"{_both(ASIS)} {SACRUM}*2",
        "pelvis|hips|hip|spinebase|hipcenter|hipcentre|hipcentro|midhip|chip",
    ),
    "neck": (
        "spineshoulder|shouldercenter|shouldercentre|lowerneck|necklower|neck|neck1",
        f"{_C7} {_NOTCH}",
        f"{_C7} sternum|chest",
    ),
    "spine": ("spinemid|spinenavel|spinenaval|spine|torso|spine2",),
    "head": (
        f"{_both('fhd|hdf|headfront')} {_both('bhd|hdb|headback')}",
        "head",
        _both("ear|temple|head|headside"),
        "tophead|headtop|nose",
    ),
    "knee": ("kjc|kneejc", f"{_KNEE} {_INNER_KNEE}", _KNEE),
    "ankle": ("ajc|anklejc", f"{_ANKLE} {_INNER_ANKLE}", _ANKLE),
    "hip": (HIP_CENTRE, "hip", "ftc|tro|gt|gtr|gtro|troc|troch|trochanter|greatertrochanter"),
    "heel": (_HEEL,),
    "foot": (
        "toe|mt2|fm2|sm|smh|toes|toebase|forefoot2",
        f"{_FIRST_METATARSAL} {_FIFTH_METATARSAL}",
        "bigtoe smalltoe",
        "foot|footindex|bigtoe|toetip|hlx|hallux",
        _FIFTH_METATARSAL,
    ),
    "elbow": ("ejc", f"{_ELBOW} {_INNER_ELBOW}", _ELBOW),
    "shoulder": ("sjc|shoulder|sho|acromion|acromium|acr|ac|saj|sae|cac|shouldertop|should",),
    "wrist": ("wjc|wrist", f"{_RADIUS} {_ULNA}", "wra|wrb|wri|wr"),
    "hand": ("hand|fin|handout|hand2", "hm2|index hm5|pinky", "hm2|mh3|finger"),
}

# Where a set has no marker on a joint, its neighbours place it to within a few centimetres.
ESTIMATES: Recipes = {
    "knee": ("thighupper thighfront thighrear shankupper*2 shankfront*2 shankrear*2",),
    "ankle": (f"{_HEEL}*9 midfootsup*8 shankupper shankfront shankrear",),
}

# Bones, whose joint is where they begin.
BONES: Recipes = {
    "knee": ("knee|shin|calf|lowerleg|lowleg|leglower|tibia|shank|crus|loleg|leg2|leg",),
    "hip": ("upleg|upperleg|legupper|thigh|thighbend|femur|leg|hip",),
    "ankle": ("ankle|talus|foot",),
    "foot": ("toebase|toe|toes|ball|toe0|forefoot|foot",),
    "elbow": ("elbow|forearm|forearmbend|lowerarm|lowarm|loarm|armlower|radius|ulna|arm2|arm",),
    "shoulder": ("upperarm|uparm|armupper|shldr|shldrbend|humerus|arm|shoulder",),
    "wrist": ("wrist|hand",),
    "hand": ("handmiddle1|middle1|mid1|middleproximal|finger2|handindex1|fingers|hand",),
    "spine": (),  # the middle of the chain of bones, whatever they are called
}
