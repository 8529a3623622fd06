"""The transfer syntaxes that can be decoded (PS3.6 table A-1)."""

from pydicom import uid

JPEG_XL_LOSSLESS = uid.UID("1.2.840.10008.1.2.4.110")
JPEG_XL_RECOMPRESSED = uid.UID("1.2.840.10008.1.2.4.111")
JPEG_XL_ANY = uid.UID("1.2.840.10008.1.2.4.112")

NATIVE = (
    uid.ExplicitVRLittleEndian,
    uid.ImplicitVRLittleEndian,
    uid.ExplicitVRBigEndian,
    uid.DeflatedExplicitVRLittleEndian,
)
JPEG = (uid.JPEGLosslessSV1, uid.JPEGLossless, uid.JPEGExtended12Bit, uid.JPEGBaseline8Bit)
JPEG_LS = (uid.JPEGLSLossless, uid.JPEGLSNearLossless)
JPEG_2000 = (uid.JPEG2000Lossless, uid.HTJ2KLossless, uid.HTJ2KLosslessRPCL, uid.JPEG2000, uid.HTJ2K)
JPEG_XL = (JPEG_XL_LOSSLESS, JPEG_XL_ANY, JPEG_XL_RECOMPRESSED)

DECODABLE = (*NATIVE, *JPEG_LS, *JPEG_2000, *JPEG, *JPEG_XL, uid.RLELossless)
# Those that may have lost detail, the least harmful first.
LOSSY = (
    uid.JPEGLSNearLossless,
    uid.JPEG2000,
    uid.HTJ2K,
    JPEG_XL_ANY,
    uid.JPEGExtended12Bit,
    JPEG_XL_RECOMPRESSED,
    uid.JPEGBaseline8Bit,
)
LOSSLESS = tuple(syntax for syntax in DECODABLE if syntax not in LOSSY)
