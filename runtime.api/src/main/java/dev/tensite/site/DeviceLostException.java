package dev.tensite.site;

/** The device is gone or hung, so its whole site is out. */
public final class DeviceLostException extends SiteException {
    private static final long serialVersionUID = 1L;

    private final boolean restartNeeded;

    public DeviceLostException(String message, boolean restartNeeded) {
        super(message);
        this.restartNeeded = restartNeeded;
    }

    /** Whether only a new process can use the device again. */
    public boolean restartNeeded() {
        return restartNeeded;
    }
}
