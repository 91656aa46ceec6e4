-- An attempt was paused, resumed, moved or lost for the sake of its machine's owner.
CREATE TABLE IF NOT EXISTS ciranda_yield (
  job     VARCHAR(128)  NOT NULL,
  task    BIGINT        NOT NULL,
  attempt INT           NOT NULL,
  at_time BIGINT        NOT NULL,
  action  VARCHAR(10)   NOT NULL,
  lane    INT           NOT NULL,
  reason  VARCHAR(1000) NOT NULL,
  PRIMARY KEY (job, task, attempt, at_time, action)
) ${options};
