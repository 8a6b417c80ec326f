package dev.tensite.gpucheck.parts;

import com.google.gson.FieldNamingPolicy;
import com.google.gson.Gson;
import com.google.gson.GsonBuilder;
import com.google.gson.JsonElement;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;

/** The JSON of the report, and of what Tensite's commands print. */
public final class Json {
    private static final Gson GSON = new GsonBuilder()
            .setFieldNamingPolicy(FieldNamingPolicy.LOWER_CASE_WITH_UNDERSCORES)
            .disableHtmlEscaping()
            .setPrettyPrinting()
            .create();

    private Json() {}

    /** Replaces a file in one step, so that a process that is killed leaves the previous content. */
    public static void write(Path file, Object value) throws IOException {
        Path partial = file.resolveSibling(file.getFileName() + ".partial");
        Files.writeString(partial, GSON.toJson(value) + "\n");
        Files.move(partial, file, StandardCopyOption.ATOMIC_MOVE);
    }

    static <T> T read(Path file, Class<T> type) throws IOException {
        T value = GSON.fromJson(Files.readString(file), type);
        if (value == null) {
            throw new IOException("the command that writes " + file.getFileName() + " gave no result; see the log");
        }
        return value;
    }

    static JsonElement tree(Object value) {
        return GSON.toJsonTree(value);
    }
}
