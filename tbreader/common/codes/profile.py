"""Why the active profile is not the one in use."""

from tbreader.common.language import mark
from tbreader.common.messages import Code


class ProfileCode(Code):
    FOR_OTHER_MODELS = mark(
        "This site's profile '{name}' was made for other models, so the default threshold is in use. "
        "Renew it under 'Adapt to this site'."
    )
    UNUSABLE = mark(
        "The active profile cannot be used, so the default threshold is in use. {cause} "
        "Choose a profile under 'Adapt to this site'."
    )
