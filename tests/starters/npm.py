"""Installs npm packages for a test, in a folder outside the checkout."""

import subprocess

from tests.requirements import require_program, unavailable


def npm_install(folder, *packages):
    """Without `packages`, those that the folder's package.json lists."""
    options = ["--no-audit", "--no-fund", "--prefer-offline", "--fetch-retries=0", f"--prefix={folder}"]
    command = [require_program("npm"), "install", *options, *packages]
    done = subprocess.run(command, cwd=folder, capture_output=True, text=True)
    if done.returncode:
        unavailable(f"npm could not install into {folder}: {done.stderr}")
