"""A widget as one HTML file."""

import base64
import html

# The policy lets the page run what it holds and fetch nothing.
_PAGE = """<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta name="color-scheme" content="light dark">
<meta http-equiv="Content-Security-Policy"
  content="default-src 'none'; script-src 'unsafe-inline' data:; style-src 'unsafe-inline'; img-src data:">
<title>{title}</title>
</head>
<body class="sw-page">
<main><noscript>This page needs JavaScript.</noscript></main>
<script type="application/json" id="content">{content}</script>
<script type="module">
import {{ mountSaved }} from "data:text/javascript;base64,{bundle}";
mountSaved(document.querySelector("main"), document.getElementById("content").textContent);
</script>
</body>
</html>
"""


def standalone_page(title: str, bundle: str, content: str) -> str:
    """The page that runs `bundle` on the JSON text `content`."""
    return _PAGE.format(
        title=html.escape(title),
        bundle=base64.b64encode(bundle.encode()).decode(),
        content=content.replace("<", "\\u003c"),  # so that no name can close the script element
    )
