package dev.tensite.server.models;

import java.math.BigInteger;
import java.util.Arrays;
import java.util.Comparator;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** One version of a model. A model's versions sort from oldest to newest. */
public record ModelId(String name, String version) implements Comparable<ModelId> {
    /** The version of a model that is in no version's folder. */
    static final String ONLY_VERSION = "1";

    private static final Pattern NUMBERED = Pattern.compile("v?[0-9]+(\\.[0-9]+)*");
    private static final Comparator<ModelId> ORDER = Comparator.comparing(ModelId::name)
            .thenComparing(ModelId::numbers, Arrays::compare)
            .thenComparing(ModelId::version);

    /** None for a folder such as {@code canary} or {@code 3.partial}, which so never displaces a numbered version. */
    private BigInteger[] numbers() {
        return NUMBERED.matcher(version).matches()
                ? Stream.of(version.replace("v", "").split("\\.", -1))
                        .map(BigInteger::new)
                        .toArray(BigInteger[]::new)
                : new BigInteger[0];
    }

    @Override
    public int compareTo(ModelId other) {
        return ORDER.compare(this, other);
    }

    @Override
    public String toString() {
        return "model \"" + name + "\" version " + version;
    }
}
