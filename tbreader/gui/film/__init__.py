"""The film viewer that every workspace uses. It knows no register and no person."""
