package dev.tensite.site;

/** What a site accepted between two flushes. Immutable. */
public final class Evidence {
    private static final Evidence NONE = new Evidence(0, 0, 0, 0);

    private final long runs;
    private final long uploadedBytes;
    private final long downloadedBytes;
    private final long synchronisations;

    private Evidence(long runs, long uploadedBytes, long downloadedBytes, long synchronisations) {
        this.runs = runs;
        this.uploadedBytes = uploadedBytes;
        this.downloadedBytes = downloadedBytes;
        this.synchronisations = synchronisations;
    }

    /** Nothing was accepted, or the site keeps no count. */
    public static Evidence none() {
        return NONE;
    }

    public static Evidence of(long runs, long uploadedBytes, long downloadedBytes, long synchronisations) {
        return new Evidence(runs, uploadedBytes, downloadedBytes, synchronisations);
    }

    public long runs() {
        return runs;
    }

    public long uploadedBytes() {
        return uploadedBytes;
    }

    public long downloadedBytes() {
        return downloadedBytes;
    }

    public long synchronisations() {
        return synchronisations;
    }

    @Override
    public String toString() {
        return runs + " runs, " + uploadedBytes + " bytes up, " + downloadedBytes + " bytes down, " + synchronisations
                + " synchronisations";
    }
}
