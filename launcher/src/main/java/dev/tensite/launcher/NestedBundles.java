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
import java.util.jar.Manifest;
import java.util.stream.Stream;
import org.osgi.framework.Bundle;
import org.osgi.framework.BundleContext;
import org.osgi.framework.BundleException;
import org.osgi.framework.Constants;

/**
 * The bundles that the build nested in this jar, and in the carrier jars beside it. Each set has a resource folder of
 * its own with a known name, and is read through streams alone. So shading or Spring Boot has nothing to merge or list.
 */
final class NestedBundles {
    private static final String ROOT = "/dev/tensite/launcher/";
    private static final String OWN = "bundles/";
    private static final String CUDA = "cuda/";
    private static final String SERVER = "server/";

    /** Bundles that start only when their group is asked for, by the beginnings of their jars' paths. */
    private static final Map<String, List<String>> GROUPS = Map.of(
            "commands", List.of(OWN + "commands-", OWN + "picocli-"),
            "shell", List.of(OWN + "commands-", OWN + "picocli-", OWN + "org.apache.felix.gogo.", OWN + "shell-"),
            "server", List.of(SERVER));

    private NestedBundles() {}

    /** The packages that bundles take from the application's class path, in the syntax of Export-Package. */
    static String sharedPackages() {
        try (InputStream content = open(OWN + "api-manifest")) {
            String api = new Manifest(content).getMainAttributes().getValue(Constants.EXPORT_PACKAGE);
            return api + "," + text(OWN + "logging-packages");
        } catch (IOException failure) {
            throw new TensiteException("cannot read the API's manifest in " + ROOT + OWN + ": " + failure, failure);
        }
    }

    /** The jars that every runtime starts. */
    static List<String> base() {
        return all().filter(jar -> GROUPS.keySet().stream().noneMatch(group -> isIn(group, jar)))
                .toList();
    }

    /** The jars of a group, or none if its carrier is not on the class path. */
    static List<String> group(String name) {
        return all().filter(jar -> isIn(name, jar)).toList();
    }

    private static boolean isIn(String group, String jar) {
        return Objects.requireNonNull(GROUPS.get(group), group).stream().anyMatch(jar::startsWith);
    }

    private static Stream<String> all() {
        Stream<String> carried =
                Stream.of(CUDA, SERVER).filter(set -> NestedBundles.class.getResource(ROOT + set + "index") != null);
        return Stream.concat(Stream.of(OWN), carried).flatMap(NestedBundles::jarsOf);
    }

    private static Stream<String> jarsOf(String set) {
        return Stream.of(text(set + "index").split(",", -1)).map(set::concat);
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
            throw new TensiteException("cannot read the resource " + ROOT + name + ": " + failure, failure);
        }
    }

    private static InputStream open(String name) throws IOException {
        return find(name).openStream();
    }

    private static URL find(String name) {
        URL resource = NestedBundles.class.getResource(ROOT + name);
        if (resource == null) {
            throw new TensiteException("the resource " + ROOT + name + " is missing; use the launcher's jar as"
                    + " `mvn package` builds it, and keep that folder when repackaging");
        }
        return resource;
    }
}
