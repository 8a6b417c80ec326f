package dev.tensite.formats.onnx.graph;

/** The operator domains that Tensite has operators in. */
public enum Domain {
    ONNX("ai.onnx", 27),
    MICROSOFT("com.microsoft", 1);

    private final String id;
    private final int newest;

    Domain(String id, int newest) {
        this.id = id;
        this.newest = newest;
    }

    public String id() {
        return id;
    }

    /** The newest opset whose specification the rules follow. */
    public int newest() {
        return newest;
    }

    /** Files spell the default domain in two ways. */
    static String canonical(String spelling) {
        return spelling.isEmpty() ? ONNX.id : spelling;
    }
}
