package org.ciranda.task.courtesy;

import org.ciranda.task.store.Offload;

/**
 * The machine that a node is a guest on, and its owner's wishes.
 *
 * @param name the same for every program on the machine, so that a job can say where it was started
 * @param offload runs the watcher, which must not wait for the disk
 * @param courtesy the policy's name
 */
public record Desk(String name, int processors, Watcher watcher, Offload offload, String courtesy, Loan loan) {}
