"""Running a site: the server, backups, health, outages, locks and PostgreSQL."""
