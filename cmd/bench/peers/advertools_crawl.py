"""Crawl one host with advertools, which extracts each page's JSON-LD. For `bench speed --peer`."""
import sys
import tempfile
from pathlib import Path
from urllib.parse import urlparse

import advertools

start = sys.argv[1]
with tempfile.TemporaryDirectory() as folder:
    output = Path(folder, "crawl.jl")
    advertools.crawl(
        start,
        str(output),
        follow_links=True,
        allowed_domains=[urlparse(start).hostname],
        custom_settings={
            "LOG_LEVEL": "ERROR",
            "TELNETCONSOLE_ENABLED": False,
            "METAREFRESH_ENABLED": False,
            "CONCURRENT_REQUESTS_PER_DOMAIN": 16,
        },
    )
    with output.open("rb") as lines:
        print(sum(1 for _ in lines), "responses")
