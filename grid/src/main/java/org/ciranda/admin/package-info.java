/**
 * Sets up and looks after a grid, as the {@code ciranda} command does. {@link org.ciranda.Grid} does the rest: it runs
 * nodes and jobs, and lists, trusts and pardons sites.
 *
 * <pre>{@code
 * Home home = Home.at(Path.of("lab"));
 * home.init("lab");
 * GridAccess access = new GridAccess(home);
 * try (Grid node = access.builder().start()) {
 *     new Inviter(access).inviteOwnSite().save(Path.of("lab.invite"));
 *     new Doctor(access).checkAll().forEach(System.out::println);
 * }
 * }</pre>
 *
 * <p>Methods here may block on the disk or the network. A bad argument is an {@link IllegalArgumentException}, and any
 * other failure is a {@link org.ciranda.GridException}. Either has a message of one line, meant for people.
 */
@NullMarked
package org.ciranda.admin;

import org.jspecify.annotations.NullMarked;
