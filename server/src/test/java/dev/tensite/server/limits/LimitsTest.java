package dev.tensite.server.limits;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import java.io.IOException;
import java.time.Duration;
import java.util.Random;
import java.util.concurrent.atomic.AtomicLong;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.Test;

class LimitsTest {
    private static int statusOf(ThrowingCallable attempt) {
        return catchThrowableOfType(Refusal.class, attempt).status();
    }

    @Test
    void memoryThatOthersHoldIsWorthARetryAndMoreThanThereIsIsNot() {
        MemoryBudget budget = new MemoryBudget(100);
        try (MemoryBudget.Account first = budget.open();
                MemoryBudget.Account second = budget.open()) {
            first.take(70);
            assertThat(statusOf(() -> second.take(40))).isEqualTo(Refusal.UNAVAILABLE);
            assertThat(statusOf(() -> first.take(40))).isEqualTo(Refusal.TOO_LARGE);
            first.replaceWith(10);
            second.take(40);
            assertThat(budget.used()).isEqualTo(50);
        }
        assertThat(budget.used()).isZero();
    }

    @Test
    void outputsAboveTheBudgetAreSentOneAtATime() {
        MemoryBudget budget = new MemoryBudget(100);
        try (MemoryBudget.Account first = budget.open();
                MemoryBudget.Account second = budget.open()) {
            first.replaceWith(500);
            second.take(5);
            assertThat(statusOf(() -> second.replaceWith(500))).isEqualTo(Refusal.UNAVAILABLE);
        }
    }

    @Test
    void aRequestThatTimesOutInTheQueueLeavesItsPlace() throws InterruptedException {
        Admission admission = new Admission(1, 1);
        Deadline brief = Deadline.after(Duration.ofMillis(1));
        try (Admission.Turn turn = admission.enter(brief)) {
            assertThat(turn.waited()).isFalse();
            assertThat(statusOf(() -> admission.enter(brief))).isEqualTo(Refusal.TIMED_OUT);
            assertThat(statusOf(() -> admission.enter(brief))).isEqualTo(Refusal.TIMED_OUT);
            assertThat(admission.running()).isOne();
        }
        assertThat(admission.running()).isZero();
    }

    @Test
    void aSpoolPaysForLittleMoreThanItHolds() throws IOException {
        AtomicLong paid = new AtomicLong();
        Spool spool = new Spool(paid::addAndGet);
        byte[] bytes = new byte[3_000_001];
        new Random(1).nextBytes(bytes);
        for (int done = 0; done < bytes.length; done += 7001) {
            spool.write(bytes, done, Math.min(7001, bytes.length - done));
        }
        assertThat(spool.open().readAllBytes()).isEqualTo(bytes);
        assertThat(paid.get()).isBetween(3_000_001L, 3_300_000L);
    }
}
