"""The view of one execution, for any page: `view.py` makes its data, and `view.js` draws it.

A page loads `theme.css` and `view.css`. No inline script or style is needed, and no file outside this folder.
"""
