title: "spacy_wsd"
description: "Train, evaluate and package Japanese word sense models, and rebuild the benchmarks and the bundled dictionary."

vars:
  train: "assets/starter/train.jsonl"
  test: "assets/starter/test.jsonl"
  unlabelled: "assets/starter/unlabelled.txt"
  method: "diffusion"
  # A folder with local copies of the public corpora. If empty, they are downloaded.
  corpora: ""
  paper:
    train: "corpus/tanaka50/train.jsonl.gz"
    test: "corpus/tanaka50/test.jsonl.gz"
    # A file or folder for each genre, separated by spaces.
    genres: "corpus/genres/books.txt corpus/genres/whitepaper.txt corpus/genres/chat.txt corpus/genres/wikipedia.txt"
    # Unlabelled text from the source of the labelled examples. It may be empty.
    same_source: "corpus/tanaka50/unlabelled.jsonl.gz"
    seeds: 3
    # Unlabelled examples for a word, from each genre.
    cap: 150

directories: ["training", "results", "packages"]

workflows:
  all: [train, evaluate]
  pipeline: [train-pipeline, evaluate-pipeline, package]
  corpora: [fetch, build]
  paper: [fetch, build, experiments]
  dictionary: [fetch, build, bundle]

# No step is skipped: spaCy would not notice that this library had changed.
# A line with quotes runs through spacy_wsd.cli.step, since on Windows spaCy leaves them in the arguments.
commands:
  - name: train
    help: "Train a model of the labelled terms"
    script:
      - "python -m spacy_wsd.cli.step spacy_wsd train '${vars.train}' --unlabelled '${vars.unlabelled}' --method '${vars.method}' -o training/model --overwrite"
    outputs: ["training/model"]
    no_skip: true

  - name: evaluate
    help: "Measure it on the test examples"
    script:
      - "python -m spacy_wsd.cli.step spacy_wsd evaluate '${vars.test}' -m training/model"
    deps: ["training/model"]
    no_skip: true

  - name: train-pipeline
    help: "Train the same model as part of a whole spaCy pipeline"
    script:
      - "python -m spacy_wsd.cli.step spacy train configs/wsd.cfg --output training/pipeline --paths.train '${vars.train}' --paths.dev '${vars.test}' --paths.unlabelled '${vars.unlabelled}' --initialize.components.wsd.settings.method '${vars.method}'"
    deps: ["configs/wsd.cfg"]
    outputs: ["training/pipeline/model-last"]
    no_skip: true

  - name: evaluate-pipeline
    help: "Measure the pipeline with spacy evaluate, which writes the wsd scores to results/pipeline.json only"
    script:
      - "python -m spacy_wsd.cli.step spacy_wsd convert '${vars.test}' -o training/test.spacy"
      - "python -m spacy evaluate training/pipeline/model-last training/test.spacy --output results/pipeline.json"
    deps: ["training/pipeline/model-last"]
    outputs: ["results/pipeline.json"]
    no_skip: true

  - name: package
    help: "Make the pipeline an installable wheel, without its sentences (needs the build package)"
    script:
      - "python -m spacy_wsd export training/pipeline/model-last -o training/exported --overwrite"
      - "python -m spacy package training/exported packages --meta-path configs/meta.json --build wheel --force"
    deps: ["training/pipeline/model-last", "configs/meta.json"]
    no_skip: true

  - name: fetch
    help: "Download the public corpora, or copy them from vars.corpora, and verify them"
    script:
      - "python -m spacy_wsd.cli.step spacy_wsd corpora fetch --from '${vars.corpora}'"
    outputs: ["corpus/sources"]
    no_skip: true

  - name: build
    help: "Build tanaka50, idioms30, the tuning sets and the four genres"
    script:
      - "python -m spacy_wsd corpora build"
    deps: ["corpus/sources", "assets/corpora"]
    outputs: ["corpus/tanaka50", "corpus/idioms30", "corpus/genres"]
    no_skip: true

  - name: experiments
    help: "Redo the experiments of Yatabe and Sasaki (2019)"
    script:
      - "python -m spacy_wsd.cli.step spacy_wsd experiments '${vars.paper.train}' '${vars.paper.test}' ${vars.paper.genres} --same-source '${vars.paper.same_source}' --seeds ${vars.paper.seeds} --max-unlabelled ${vars.paper.cap} -o results/paper"
    outputs: ["results/paper"]
    no_skip: true

  - name: bundle
    help: "Train the bundled dictionary model (needs the dev and encoder extras)"
    script:
      - "python -m spacy_wsd dictionary build -o spacy_wsd/data"
    deps: ["assets/lexicon", "assets/labels", "assets/all-words", "corpus/genres", "corpus/more-genres", "corpus/tanaka-jmdict.jsonl.gz"]
    outputs: ["spacy_wsd/data/jmdict.npz", "spacy_wsd/data/knowledge.npz"]
    no_skip: true
