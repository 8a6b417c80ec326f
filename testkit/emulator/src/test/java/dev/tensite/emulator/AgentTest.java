package dev.tensite.emulator;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import org.junit.jupiter.api.Test;

class AgentTest {
    @Test
    void optionsChangeTheStandardMachine() {
        assertThat(Agent.machine("")).isEqualTo(Machine.standard());
        assertThat(Agent.machine("memory_mb=81920,multiprocessors=132,devices=2"))
                .isEqualTo(Machine.standard()
                        .withMemory(80L << 30)
                        .withMultiprocessors(132)
                        .withDevices(2));
    }

    @Test
    void anUnknownOptionIsRefusedWithTheKnownOnes() {
        assertThatThrownBy(() -> Agent.machine("memory=1g")).hasMessageContainingAll("memory=1g", "memory_mb=N");
    }
}
