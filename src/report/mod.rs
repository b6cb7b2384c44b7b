//! Findings into text, JSON, CSV, HTML and PAN XML.
