# For ./tenon and ./bench: adds Spark to their class_path and flags.
# Its arguments are the folder into which Maven has copied Spark's jars, and then those of the command.
use_spark() {
  local home=$1
  class_path+=":$home/jars/*"
  flags+=("@$root/config/spark.flags")
  if [[ $* == *local-cluster* ]]; then
    export SPARK_HOME=$home SPARK_SCALA_VERSION=2.13 SPARK_LOCAL_IP=127.0.0.1
  fi
}
