package dev.tensite.launcher;

import dev.tensite.TensiteException;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;
import org.osgi.framework.Bundle;
import org.osgi.framework.BundleContext;
import org.osgi.framework.BundleException;

/**
 * The bundle set, which the build resolved and nested in this jar. It is read through resource streams alone, so that
 * it works from a shaded or a Spring Boot jar too.
 */
final class NestedBundles {
    private static final String FOLDER = "/dev/tensite/launcher/bundles/";
    private static final List<String> COMMAND_LINE_ONLY = List.of("commands-", "picocli-");

    private NestedBundles() {}

    /** The packages that bundles take from the application's class path, in the syntax of Export-Package. */
    static String sharedPackages() {
        return text("shared-packages");
    }

    static List<Bundle> install(BundleContext context, Container.Purpose purpose) throws BundleException, IOException {
        List<Bundle> bundles = new ArrayList<>();
        for (String jar : text("index").split(",", -1)) {
            if (purpose == Container.Purpose.COMMAND_LINE
                    || COMMAND_LINE_ONLY.stream().noneMatch(jar::startsWith)) {
                try (InputStream content = open(jar)) {
                    bundles.add(context.installBundle("tensite:" + jar, content));
                }
            }
        }
        return bundles;
    }

    private static String text(String name) {
        try (InputStream content = open(name)) {
            return new String(content.readAllBytes(), StandardCharsets.UTF_8).strip();
        } catch (IOException failure) {
            throw new TensiteException("cannot read the resource " + FOLDER + name + ": " + failure, failure);
        }
    }

    private static InputStream open(String name) {
        InputStream content = NestedBundles.class.getResourceAsStream(FOLDER + name);
        if (content == null) {
            throw new TensiteException("the resource " + FOLDER + name + " is missing; use the launcher's jar as"
                    + " `mvn package` builds it, and keep that folder when repackaging");
        }
        return content;
    }
}
