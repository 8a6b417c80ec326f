package dev.tensite.gpucheck.parts;

import com.google.gson.JsonObject;
import dev.tensite.Tensor;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.OptionalDouble;
import org.jspecify.annotations.Nullable;

/** What a part has found so far. It is stored at every step, since the part's process may not live to its end. */
public final class Findings {
    private static final String FILE = "findings.json";

    /** Sums in another order differ by about a tenth of this, and TF32 by ten times as much. */
    private static final double MAX_ERROR = 1e-4;

    private final Path file;
    private final boolean physical;
    private final Stored stored = Stored.empty();

    public record Stored(JsonObject figures, List<Target> targets, List<String> problems) {
        static Stored empty() {
            return new Stored(new JsonObject(), new ArrayList<>(), new ArrayList<>());
        }
    }

    public enum Verdict {
        MET,
        MISSED,
        NOT_MEASURED
    }

    /** A goal for speed, as the other side's time over Tensite's. Missing it fails no part. */
    public record Target(
            String name, double atLeast, @Nullable Double ratio, Verdict verdict) {
        @Override
        public String toString() {
            return name + ": " + verdict
                    + (ratio == null ? "" : String.format(Locale.ROOT, ", %.2f for a target of %.2f", ratio, atLeast));
        }
    }

    Findings(Path folder, boolean physical) {
        this.file = folder.resolve(FILE);
        this.physical = physical;
    }

    public static Stored read(Path folder) throws IOException {
        Path file = folder.resolve(FILE);
        return Files.exists(file) ? Json.read(file, Stored.class) : Stored.empty();
    }

    void figure(String name, Object value) throws IOException {
        stored.figures().add(name, Json.tree(value));
        Json.write(file, stored);
    }

    /** An emulated device can neither meet nor miss a target. */
    void target(String name, double atLeast, OptionalDouble ratio) throws IOException {
        if (physical && ratio.isPresent()) {
            double value = ratio.getAsDouble();
            stored.targets().add(new Target(name, atLeast, value, value >= atLeast ? Verdict.MET : Verdict.MISSED));
        } else {
            stored.targets().add(new Target(name, atLeast, null, Verdict.NOT_MEASURED));
        }
        Json.write(file, stored);
    }

    void problem(String description) throws IOException {
        stored.problems().add(description);
        Json.write(file, stored);
    }

    void require(boolean condition, String otherwise) throws IOException {
        if (!condition) {
            problem(otherwise);
        }
    }

    /** Records how far a result is from the expected one, and a problem if that is too far. Tells whether it agrees. */
    boolean compare(String name, Tensor actual, Tensor expected) throws IOException {
        double error = error(actual, expected);
        figure(name, Double.isFinite(error) ? error : Double.toString(error));
        boolean agrees = error <= MAX_ERROR;
        require(agrees, name + " is " + error + ", above " + MAX_ERROR);
        return agrees;
    }

    static boolean agrees(Tensor actual, Tensor expected) {
        return error(actual, expected) <= MAX_ERROR;
    }

    /** The relative L2 error, which is not a number if either has a NaN or their types differ. */
    private static double error(Tensor actual, Tensor expected) {
        if (!actual.type().equals(expected.type())) {
            return Double.NaN;
        }
        float[] got = actual.toFloatArray();
        float[] wanted = expected.toFloatArray();
        double difference = 0;
        double norm = 0;
        for (int i = 0; i < got.length; i++) {
            difference += Math.pow((double) got[i] - wanted[i], 2);
            norm += Math.pow(wanted[i], 2);
        }
        return Math.sqrt(difference / norm);
    }
}
