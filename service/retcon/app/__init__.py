"""What the service does: it joins the rules to the log, and knows nothing of HTTP."""
