package org.ciranda.internal.protocol;

import org.ciranda.comm.Id;

/**
 * All that is fixed about a job when it is submitted.
 *
 * @param created microseconds since 1970, by the submitter's clock
 * @param machine where it was started, by a name that means something only there
 */
public record JobSpec(
        JobId id,
        String name,
        Id site,
        String siteName,
        long created,
        boolean durable,
        JobCode code,
        JobSettings settings,
        String machine) {}
