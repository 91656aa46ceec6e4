-- One script for MySQL and SQLite. Times are microseconds since 1970, and 0 means "not yet".
-- MySQL cannot roll a table back, so a script that was cut short must be able to run again.

CREATE TABLE IF NOT EXISTS ciranda_job (
  id           VARCHAR(128)  NOT NULL PRIMARY KEY,
  revision     BIGINT        NOT NULL DEFAULT 0,
  name         VARCHAR(1000) NOT NULL DEFAULT '',
  policy       VARCHAR(255)  NOT NULL DEFAULT '',
  site         VARCHAR(255)  NOT NULL DEFAULT '',
  keeper       VARCHAR(40)   NOT NULL DEFAULT '',
  keeper_since BIGINT        NOT NULL DEFAULT 0,
  state        VARCHAR(10)   NOT NULL DEFAULT 'RUNNING',
  cause        VARCHAR(1000) NOT NULL DEFAULT '',
  started      BIGINT        NOT NULL DEFAULT 0,
  ended        BIGINT        NOT NULL DEFAULT 0,
  latest       BIGINT        NOT NULL DEFAULT 0, -- the newest event, by the keeper's clock
  heard        BIGINT        NOT NULL DEFAULT 0, -- when that was written, by the writer's clock
  tasks        BIGINT        NOT NULL DEFAULT 0,
  all_added    BOOLEAN       NOT NULL DEFAULT 0,
  running      BIGINT        NOT NULL DEFAULT 0, -- these three count rows of ciranda_task
  done         BIGINT        NOT NULL DEFAULT 0,
  failed       BIGINT        NOT NULL DEFAULT 0,
  final_done   BIGINT        NOT NULL DEFAULT 0, -- these two are the keeper's counts at the end
  final_failed BIGINT        NOT NULL DEFAULT 0
) ${options};

-- A node's part in a job. Tasks and attempts name their node by its lane, which keeps them small.
CREATE TABLE IF NOT EXISTS ciranda_lane (
  job           VARCHAR(128) NOT NULL,
  lane          INT          NOT NULL,
  node          VARCHAR(40)  NOT NULL,
  ran           BIGINT       NOT NULL,
  stole         BIGINT       NOT NULL,
  wasted        BIGINT       NOT NULL,
  queued        BIGINT       NOT NULL,
  running       BIGINT       NOT NULL,
  running_since BIGINT       NOT NULL, -- the sum of the running attempts' starts
  busy          BIGINT       NOT NULL, -- the sum of the ended attempts' lengths
  PRIMARY KEY (job, lane)
) ${options};

-- A task has no row until something is heard of it. Lane 0 is no node.
CREATE TABLE IF NOT EXISTS ciranda_task (
  job      VARCHAR(128) NOT NULL,
  task     BIGINT       NOT NULL,
  state    VARCHAR(10)  NOT NULL,
  lane     INT          NOT NULL,
  took     BIGINT       NOT NULL,
  attempts INT          NOT NULL,
  error    TEXT         NOT NULL,
  PRIMARY KEY (job, task)
) ${options};

CREATE TABLE IF NOT EXISTS ciranda_attempt (
  job         VARCHAR(128)  NOT NULL,
  task        BIGINT        NOT NULL,
  attempt     INT           NOT NULL,
  reported    BIGINT        NOT NULL,
  state       VARCHAR(10)   NOT NULL,
  lane        INT           NOT NULL,
  stolen_from INT           NOT NULL,
  is_copy     BOOLEAN       NOT NULL,
  queued      BIGINT        NOT NULL,
  started     BIGINT        NOT NULL,
  ended       BIGINT        NOT NULL,
  cause       VARCHAR(1000) NOT NULL,
  PRIMARY KEY (job, task, attempt)
) ${options};

-- One stay of a node in the grid. It is over if the node was last reported gone, and not seen.
CREATE TABLE IF NOT EXISTS ciranda_stay (
  node    VARCHAR(40)  NOT NULL,
  since   BIGINT       NOT NULL,
  site    VARCHAR(255) NOT NULL DEFAULT '',
  address VARCHAR(255) NOT NULL DEFAULT '',
  slots   INT          NOT NULL DEFAULT 0,
  seen    BIGINT       NOT NULL DEFAULT 0,
  gone    BIGINT       NOT NULL DEFAULT 0,
  PRIMARY KEY (node, since)
) ${options};

-- What one site, the observer, last knew of another. Rows older than its newest are of another grid.
CREATE TABLE IF NOT EXISTS ciranda_site (
  observer    VARCHAR(255) NOT NULL,
  name        VARCHAR(255) NOT NULL,
  seen        BIGINT       NOT NULL DEFAULT 0,
  status      VARCHAR(20)  NOT NULL DEFAULT '',
  credibility DOUBLE       NOT NULL DEFAULT 0,
  results     BIGINT       NOT NULL DEFAULT 0,
  passed      BIGINT       NOT NULL DEFAULT 0,
  balance     BIGINT       NOT NULL DEFAULT 0, -- these three are microseconds
  received    BIGINT       NOT NULL DEFAULT 0,
  given       BIGINT       NOT NULL DEFAULT 0,
  PRIMARY KEY (observer, name)
) ${options};
