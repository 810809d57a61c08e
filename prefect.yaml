# `prefect deploy --all`, run in this folder, deploys the flows to the work pool `genderlens` of PREFECT_API_URL.
# Its workers must see this folder under the same path.
name: genderlens

definitions:
  shared: &shared
    name: team
    parameters:
      workspace: "{{ $PWD }}"
    work_pool:
      name: genderlens
      job_variables:
        working_dir: "{{ $PWD }}"

pull:
  - prefect.deployments.steps.set_working_directory:
      directory: "{{ $PWD }}"

deployments:
  - {<<: *shared, entrypoint: "flows/studies.py:data"}
  - {<<: *shared, entrypoint: "flows/studies.py:gender"}
  - {<<: *shared, entrypoint: "flows/studies.py:bias"}
  - {<<: *shared, entrypoint: "flows/studies.py:study"}
