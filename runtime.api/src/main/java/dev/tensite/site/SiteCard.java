package dev.tensite.site;

import dev.tensite.BadRequestException;
import dev.tensite.Health;
import dev.tensite.program.Operation;
import java.util.Objects;
import java.util.OptionalLong;
import java.util.Set;

/** What a site says of itself. Immutable. */
public final class SiteCard {
    private final String name;
    private final String revision;
    private final DeviceIdentity device;
    private final boolean onHost;
    private final long memoryBytes;
    private final Set<String> operations;
    private final Health health;

    private SiteCard(Builder builder) {
        name = builder.name;
        revision = builder.revision;
        device = builder.device;
        onHost = builder.onHost;
        memoryBytes = builder.memoryBytes;
        operations = builder.operations;
        health = builder.health;
    }

    /**
     * Starts a card for a ready device that has every primitive.
     *
     * @param name what users pass to select the site: letters, digits and {@code . _ : -}, at most 64
     * @param revision changes whenever the site's kernels do
     */
    public static Builder builder(String name, String revision, DeviceIdentity device) {
        return new Builder(name, revision, device);
    }

    public String name() {
        return name;
    }

    public String revision() {
        return revision;
    }

    public DeviceIdentity device() {
        return device;
    }

    /** The site's locality: true if it computes in the host's memory, so that nothing is transferred. */
    public boolean isOnHost() {
        return onHost;
    }

    /** The limit on the memory that the site can use, if it has one. */
    public OptionalLong memoryBytes() {
        return memoryBytes < 0 ? OptionalLong.empty() : OptionalLong.of(memoryBytes);
    }

    /** The {@linkplain Operation#id() ids} of the operations that the site may be given. */
    public Set<String> operations() {
        return operations;
    }

    public Health health() {
        return health;
    }

    /** Collects the parts of a card. */
    public static final class Builder {
        private final String name;
        private final String revision;
        private final DeviceIdentity device;
        private boolean onHost;
        private long memoryBytes = -1;
        private Set<String> operations = Operation.PRIMITIVES;
        private Health health = Health.ready();

        private Builder(String name, String revision, DeviceIdentity device) {
            if (!name.matches("[A-Za-z0-9._:-]{1,64}")) {
                throw new BadRequestException("a site's name is 1 to 64 letters, digits and . _ : - characters");
            }
            this.name = name;
            this.revision = Objects.requireNonNull(revision);
            this.device = Objects.requireNonNull(device);
        }

        public Builder onHost() {
            onHost = true;
            return this;
        }

        public Builder memoryBytes(long bytes) {
            memoryBytes = bytes;
            return this;
        }

        public Builder operations(Set<String> ids) {
            operations = Set.copyOf(ids);
            return this;
        }

        public Builder health(Health now) {
            health = Objects.requireNonNull(now);
            return this;
        }

        public SiteCard build() {
            return new SiteCard(this);
        }
    }
}
