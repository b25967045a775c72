PYTHON ?= python3
BIN := .venv/bin
UV := UV_COMPILE_BYTECODE=1 $(BIN)/uv --quiet
# One thread a process, as tests run side by side. With no bytecode, each kernel would compile the package.
FOR_TESTS := OMP_NUM_THREADS=1 OPENBLAS_NUM_THREADS=1 PYTHONDONTWRITEBYTECODE=
PYTEST := $(FOR_TESTS) $(BIN)/pytest
CONDA ?= $(firstword $(shell command -v micromamba; command -v mamba; command -v conda; true))
ON_DEBIAN_AS_ROOT := [ "$$(id -u)" = 0 ] && grep -qs '^ID=debian' /etc/os-release

# Installs the pinned versions. Where one has no wheel for this computer, it takes a version that has.
define install
cp tests/pins.txt $@.txt
$(UV) pip compile pyproject.toml --python .venv --only-binary :all: --output-file $@.txt $(1)
$(UV) pip install --python .venv --editable . --requirements $@.txt
touch $@
endef

.PHONY: lab quick test test-release lint lint-python lint-js bundle notebooks catalogues site lecture-pages links pictures bench pins chromium webkit

lab: .venv/course  ## open a learner's copy of the lessons in JupyterLab
	@echo "To use the shapwidget command in a terminal, first run:  . '$(CURDIR)/$(BIN)/activate'"
	$(BIN)/shapwidget lab $(ARGS)

quick: .venv/test  ## the engine and the models, with no browser
	$(PYTEST) -n 2 tests/engine tests/games tests/trees tests/models

# Three workers keep two cores busy, as a browser test often waits for a frame or a kernel.
test: lint chromium  ## the linters, then every test but the release ones
	$(FOR_TESTS) $(BIN)/python tests/warm_kernels.py $(BIN)/pytest -n 3 --dist loadfile \
		--ignore tests/release --nbval shapwidget tests notebooks

test-release: .venv/test .venv-hosts/ready js/node_modules/.package-lock.json chromium webkit  ## installs, versions and hosts
	PATH="$$PATH:$(CURDIR)/.venv-hosts/bin" $(PYTEST) -n 2 --maxschedchunk 1 tests/release

lint: .venv/test js/node_modules/.package-lock.json
	@$(MAKE) --no-print-directory --jobs 2 lint-python lint-js

lint-python: .venv/test
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy

lint-js: js/node_modules/.package-lock.json
	cd js && npm run --silent check

bundle: js/node_modules/.package-lock.json  ## rebuild the widgets' JavaScript
	cd js && npm run --silent build

notebooks: .venv/test js/node_modules/.package-lock.json chromium  ## run the lessons and store their outputs
	$(BIN)/python -m tools.refresh_notebooks

catalogues: .venv/test  ## bring the translations up to date with the English; NEW=fr starts a language
	$(BIN)/python -m tools.catalogues $(NEW)

site: .venv/site js/node_modules/.package-lock.json  ## the whole course as static pages, in site/
	$(BIN)/python -m sitebuilder site

lecture-pages: .venv/site js/node_modules/.package-lock.json  ## the lecture's slides alone; IN=ja for Japanese
	$(BIN)/python -m sitebuilder lecture-pages --slides $(IN)

links: .venv/course  ## REPO=address [HUB=address]: the Binder badge, and a link to each lesson
	@$(BIN)/python tools/links.py "$$REPO" "$$HUB"

pictures: .venv/test chromium  ## record the README's pictures from real JupyterLab
	$(BIN)/python -m tools.record_pictures

bench: .venv-bench/ready chromium $(if $(filter site,$(or $(ONLY),site)),site)  ## time us beside the newest peers, into docs/performance.md; ONLY=trees runs one part
	.venv-bench/bin/python -m benchmarks $(ONLY)

pins: .venv/uv  ## move the tests to the newest versions; follow with make notebooks
	$(UV) pip compile --upgrade --universal --python-version 3.11 --no-header --no-annotate \
		pyproject.toml --extra course --group test --output-file tests/pins.txt
	grep -E '^(anywidget|matplotlib|numpy|pandas|scikit-learn|scipy|shap)==' tests/pins.txt > binder/pins.txt

.venv/uv:
	$(PYTHON) -m venv .venv
	$(BIN)/python -m pip install --quiet uv
	touch $@

.venv/course: .venv/uv pyproject.toml tests/pins.txt
	@echo "Installing shapwidget and JupyterLab into .venv ..."
	$(call install,--extra course)

.venv/site: .venv/uv pyproject.toml tests/pins.txt
	$(call install,--extra course --group site)

.venv/test: .venv/uv pyproject.toml tests/pins.txt
	$(call install,--extra course --group test)

.venv-bench/ready: .venv/uv benchmarks/requirements.txt
	$(UV) venv --allow-existing --python 3.13 .venv-bench
	$(UV) pip install --python .venv-bench --editable ".[course]" --requirements benchmarks/requirements.txt
	touch $@

.venv-hosts/ready:
	@test -n "$(CONDA)" || { echo "The release tests need micromamba, mamba or conda."; exit 1; }
	$(CONDA) create --yes --quiet --prefix ./.venv-hosts --override-channels --channel conda-forge \
		firefox geckodriver python=3.14 quarto
	touch $@

js/node_modules/.package-lock.json: js/package-lock.json
	cd js && npm ci --no-audit --no-fund

# The system's Chromium where there is one or we may install one, and otherwise Playwright's own.
chromium: .venv/test
	@if command -v chromium-headless-shell >/dev/null; then :; \
	elif $(ON_DEBIAN_AS_ROOT); then \
		apt-get update -qq && apt-get install -y -qq chromium-headless-shell fonts-dejavu-core; \
	elif command -v chromium >/dev/null; then :; \
	else $(BIN)/playwright install chromium; fi

# Without recommended packages, which would bring fonts that other machines lack.
webkit:
	@if command -v WebKitWebDriver >/dev/null && command -v Xvfb >/dev/null; then :; \
	elif $(ON_DEBIAN_AS_ROOT); then \
		apt-get update -qq && apt-get install -y -qq --no-install-recommends webkit2gtk-driver xvfb; \
	else echo "The release tests need WebKitWebDriver and Xvfb (on Debian: webkit2gtk-driver, xvfb)."; exit 1; fi
