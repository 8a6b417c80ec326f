package dev.tensite.core.sites;

import dev.tensite.site.SiteException;

/** The caller stopped waiting for a device that is slow or busy, but does not count as hung yet. */
public final class DeviceLateException extends SiteException {
    private static final long serialVersionUID = 1L;

    DeviceLateException(String message) {
        super(message);
    }
}
