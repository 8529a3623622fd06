"""The coded concepts of our structured reports."""

from pydicom.sr.codedict import codes
from pydicom.sr.coding import Code

from tbreader.engine.findings.finding import Kind
from tbreader.reports.lines import Part

OWN_SCHEME = "99TBREADER"


def own(value: str, meaning: str) -> Code:
    """A concept that the standard has no code for."""
    return Code(value, OWN_SCHEME, meaning)


SCORE = own("TB_SCORE", "TB score")
THRESHOLD = own("THRESHOLD", "Threshold")
VERDICT = own("VERDICT", "Verdict")
PROFILE = own("PROFILE", "Profile")
NEXT_STEP = own("NEXT_STEP", "Next step")
READ = own("READ", "Read")
MODEL_FINDING = own("MODEL_FINDING", "Finding of the model")
FOUND_BY = own("FOUND_BY", "Found by")
QUALITATIVE_EVALUATIONS = Code("C0034375", "UMLS", "Qualitative Evaluations")
PERCENT = Code("%", "UCUM", "Percent")

KINDS = {
    Kind.CAVITY: own("CAVITY", "Cavity of lung"),
    Kind.EFFUSION: codes.SCT.PleuralEffusion,
    Kind.NODULE: codes.SCT.Nodule,
    Kind.SCAR: codes.SCT.ScarTissue,
    Kind.OBJECT: codes.DCM.NonLesion,
    Kind.OPACITY: codes.DCM.Opacity,
}
SIDES = {"right": codes.SCT.Right, "left": codes.SCT.Left}
ZONES = {
    "upper": codes.SCT.UpperZoneOfLung,
    "middle": codes.SCT.MiddleZoneOfLung,
    "lower": codes.SCT.LowerZoneOfLung,
}
PARTS = {
    Part.QUALITY: codes.DCM.ImageQuality,
    Part.FINDING: codes.DCM.Finding,
    Part.IMPRESSION: codes.DCM.Impression,
    Part.RECOMMENDATION: codes.DCM.Recommendation,
    Part.COMMENT: codes.DCM.Comment,
    Part.SIGNATURE: own("SIGNATURE", "Signature"),
    Part.ADDENDUM: codes.DCM.Addendum,
}
