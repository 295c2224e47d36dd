# Add to .gitlab-ci.yml, create a pipeline schedule, and set two variables:
# AUDIT_SOURCE, the site's URL, and KGAUDIT_GIT_URL, where kgaudit can be cloned.
# To accept a change, run a pipeline by hand with AUDIT_ACCEPT set to true.
kgaudit:
  image: golang:1.27
  rules:
    - if: $CI_PIPELINE_SOURCE == "schedule" || $CI_PIPELINE_SOURCE == "web"
  resource_group: kgaudit
  cache:
    key: kgaudit-baseline
    paths: [kgaudit-baseline]
    when: always # the script alone decides when the baseline changes
  script:
    - tools=$(mktemp -d)
    - git clone --quiet --depth 1 "$KGAUDIT_GIT_URL" "$tools/source"
    - GOBIN="$tools" GOTOOLCHAIN=auto go install -C "$tools/source" ./cmd/kgaudit
    - AUDIT_PROGRAM="$tools/kgaudit" bash "$tools/source/action/audit.sh"
  artifacts:
    when: always
    paths: [kgaudit-report]
    reports:
      junit: kgaudit-report/junit.xml
