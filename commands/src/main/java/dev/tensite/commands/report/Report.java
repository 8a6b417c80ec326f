package dev.tensite.commands.report;

import com.google.gson.FieldNamingPolicy;
import com.google.gson.GsonBuilder;
import java.util.List;

/** The result of a command. Reports are records, and the components of one are the keys of its JSON. */
public interface Report {
    /** The text for people. Names from files are as the files have them. */
    List<String> lines();

    /** The text, safe to print. */
    default String toText() {
        return Terminal.text(lines().stream());
    }

    /** One JSON document, safe to print. */
    default String toJson() {
        String json = new GsonBuilder()
                .setFieldNamingPolicy(FieldNamingPolicy.LOWER_CASE_WITH_UNDERSCORES)
                .setPrettyPrinting()
                .disableHtmlEscaping()
                .serializeNulls()
                .create()
                .toJson(this);
        return Terminal.text(json.lines());
    }
}
