package dev.tensite.auto.profile;

import com.google.gson.annotations.SerializedName;
import java.util.Locale;

/** What a sample measures. */
public enum Kind {
    /** Its size counts tiny kernels in a row. */
    @SerializedName("launch")
    LAUNCH,
    @SerializedName("upload")
    UPLOAD,
    @SerializedName("download")
    DOWNLOAD,
    @SerializedName("elementwise")
    ELEMENTWISE,
    @SerializedName("reduction")
    REDUCTION,
    @SerializedName("matmul")
    MATMUL;

    public String key() {
        return name().toLowerCase(Locale.ROOT);
    }
}
