package dev.tensite.launcher;

import dev.tensite.TensiteException;
import java.io.IOException;
import java.io.InputStream;
import java.net.URL;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;
import org.osgi.framework.Bundle;
import org.osgi.framework.BundleContext;
import org.osgi.framework.BundleException;

/**
 * The bundle set, which the build resolved and nested in this jar. It is read through resource streams alone, so that
 * it works from a shaded or a Spring Boot jar too.
 */
final class NestedBundles {
    private static final String FOLDER = "/dev/tensite/launcher/bundles/";

    /** Bundles that start only when their group is asked for, by the beginnings of their jars' names. */
    private static final Map<String, List<String>> GROUPS = Map.of(
            "commands", List.of("commands-", "picocli-"),
            "shell", List.of("commands-", "picocli-", "org.apache.felix.gogo.", "shell-"));

    private NestedBundles() {}

    /** The packages that bundles take from the application's class path, in the syntax of Export-Package. */
    static String sharedPackages() {
        return text("shared-packages");
    }

    /** The jars that every runtime starts. */
    static List<String> base() {
        List<String> jars = new ArrayList<>(List.of(text("index").split(",", -1)));
        GROUPS.keySet().forEach(group -> jars.removeAll(group(group)));
        return jars;
    }

    static List<String> group(String name) {
        List<String> prefixes = Objects.requireNonNull(GROUPS.get(name), name);
        return Stream.of(text("index").split(",", -1))
                .filter(jar -> prefixes.stream().anyMatch(jar::startsWith))
                .toList();
    }

    /** Installs those of the jars that are not installed yet. */
    static List<Bundle> install(BundleContext context, List<String> jars) throws BundleException, IOException {
        List<Bundle> bundles = new ArrayList<>();
        for (String jar : jars) {
            // With its URL as the location, a plain `felix:update` can read the jar again.
            String location = find(jar).toExternalForm();
            if (context.getBundle(location) == null) {
                try (InputStream content = open(jar)) {
                    bundles.add(context.installBundle(location, content));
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

    private static InputStream open(String name) throws IOException {
        return find(name).openStream();
    }

    private static URL find(String name) {
        URL resource = NestedBundles.class.getResource(FOLDER + name);
        if (resource == null) {
            throw new TensiteException("the resource " + FOLDER + name + " is missing; use the launcher's jar as"
                    + " `mvn package` builds it, and keep that folder when repackaging");
        }
        return resource;
    }
}
