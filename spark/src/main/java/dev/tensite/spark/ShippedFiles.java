package dev.tensite.spark;

import dev.tensite.BadRequestException;
import dev.tensite.InvalidModelException;
import dev.tensite.LoadOptions;
import dev.tensite.Model;
import dev.tensite.TensiteException;
import dev.tensite.TensorRuntime;
import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.Serializable;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.apache.commons.io.FileUtils;
import org.apache.spark.api.java.JavaSparkContext;
import org.apache.spark.broadcast.Broadcast;

/**
 * A model's files as broadcasts. Each is a piece of a file, so that Spark can spill a model that is larger than a heap.
 *
 * @param model the name of the model's own file
 * @param pieces the content of each file, by its path from the model's folder
 */
record ShippedFiles(String model, Map<String, List<Broadcast<byte[]>>> pieces) implements Serializable {
    private static final int PIECE_BYTES = 16 << 20;

    /** Where the exporters of PyTorch and of Optimum put weights. */
    private static final List<String> USUAL_SUFFIXES = List.of(".data", "_data");

    static ShippedFiles broadcast(JavaSparkContext context, Path model, List<String> externalData) {
        if (!Files.isRegularFile(model)) {
            throw new BadRequestException("the model " + model + " is not a file on the driver");
        }
        String name = String.valueOf(model.getFileName());
        Set<String> locations = new LinkedHashSet<>(List.of(name));
        USUAL_SUFFIXES.stream()
                .map(name::concat)
                .filter(location -> Files.isRegularFile(model.resolveSibling(location)))
                .forEach(locations::add);
        externalData.forEach(location -> locations.add(inside(location)));
        Map<String, List<Broadcast<byte[]>>> pieces = new LinkedHashMap<>();
        locations.forEach(location -> pieces.put(location, broadcast(context, model.resolveSibling(location))));
        return new ShippedFiles(name, pieces);
    }

    private static String inside(String location) {
        Path path = Path.of(location).normalize();
        if (path.getRoot() != null || path.startsWith("..")) {
            throw new BadRequestException(
                    "external data \"" + location + "\" leaves the model's folder; name it relative to that folder");
        }
        return path.toString().replace(File.separatorChar, '/');
    }

    private static List<Broadcast<byte[]>> broadcast(JavaSparkContext context, Path file) {
        List<Broadcast<byte[]>> pieces = new ArrayList<>();
        try (InputStream content = Files.newInputStream(file)) {
            for (byte[] piece = content.readNBytes(PIECE_BYTES);
                    piece.length > 0;
                    piece = content.readNBytes(PIECE_BYTES)) {
                pieces.add(context.broadcast(piece));
            }
        } catch (IOException failure) {
            throw new BadRequestException("cannot read " + file + " on the driver: " + failure, failure);
        }
        return pieces;
    }

    /** Writes the files to a private folder and loads the model. Its mapped weights outlive the folder. */
    Model load(TensorRuntime runtime, LoadOptions options) {
        Path folder = null;
        try {
            folder = Files.createTempDirectory("tensite-model-");
            for (Map.Entry<String, List<Broadcast<byte[]>>> file : pieces.entrySet()) {
                write(folder.resolve(file.getKey()), file.getValue());
            }
            return runtime.load(folder.resolve(model), options);
        } catch (InvalidModelException invalid) {
            throw new InvalidModelException(
                    invalid.getMessage() + " (the shipped files are " + pieces.keySet()
                            + "; SparkModel.Builder.externalData adds others)",
                    invalid);
        } catch (IOException failure) {
            throw new TensiteException("cannot write " + model + " to the temporary folder: " + failure, failure);
        } finally {
            if (folder != null) {
                FileUtils.deleteQuietly(folder.toFile());
            }
        }
    }

    private static void write(Path file, List<Broadcast<byte[]>> content) throws IOException {
        Files.createDirectories(Objects.requireNonNull(file.getParent()));
        try (OutputStream out = Files.newOutputStream(file)) {
            for (Broadcast<byte[]> piece : content) {
                out.write(piece.value());
            }
        }
    }
}
