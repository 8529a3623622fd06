"""Tables of labelled films, and the lesions outlined on them."""
