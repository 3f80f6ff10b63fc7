package io.github.sparkslurm.run;

import io.github.sparkslurm.finding.Finding;
import io.github.sparkslurm.host.Reply;
import io.github.sparkslurm.slurm.Slurm;
import java.io.IOException;

/** Ends a run that was just seen to be alive and ours. */
public final class Canceller {
    private Canceller() {}

    public static void cancel(Slurm slurm, RunFolder run) throws IOException {
        RunRecord record = run.read();
        Submission submission = record.submission();
        String step = run.launcher().text("step");
        if (submission.phase() == Submission.Phase.FOREGROUND
                && (submission.jobId().isEmpty() || step.isEmpty())) {
            submission.owner().process().ifPresent(ProcessHandle::destroy);
        } else {
            Reply reply =
                    switch (submission.phase()) {
                        case QUEUED -> slurm.cancel(submission.job());
                        case FOREGROUND -> slurm.terminateStep(submission.job(), step);
                        case FREEZING, SUBMITTING -> new Reply(1, "", "it is still being submitted");
                    };
            if (!reply.ok()) {
                throw Finding.error("slurm-unreachable")
                        .saying("Run %d could not be cancelled.", run.number())
                        .seen("%s", reply.complaint())
                        .fix("Try again in a moment.")
                        .refusal();
            }
        }
        run.write(run.read().with(submission.afterCancel()));
    }
}
