# The datasets that belong to no one language. languages/ has the others, and data/catalogue.yaml in a workspace
# adds to them all, in the same shape.
version: 1

datasets:
  northeuralex:
    title: NorthEuraLex 0.9
    holds: [wordlist]
    licence: CC BY-SA 4.0 (CC BY 4.0 in Lexibank)
    credit: Dellert, Daneyko, Münch et al. 2020, doi:10.1007/s10579-019-09480-6
    approximate: {megabytes: 10}
    mirror:
      # An extract of eleven languages, rebuilt from other copies.
      path: northeuralex/northeuralex-0.9-forms.tsv
      checksum: sha256:d066280a18eecad6221c9ca2132d98b611985b2ab0d9b48d3603ffdd1d2b8ddc
    download:
      url:
        - https://raw.githubusercontent.com/lexibank/northeuralex/e9a8119f25cf6078299132d8c4e7db338d46ff23/raw/nelex.tsv
        - http://www.sfs.uni-tuebingen.de/~jdellert/northeuralex/0.9/northeuralex-0.9-forms.tsv
      filename: northeuralex-0.9-forms.tsv
      checksum: git-blob:47a1865fef70771a0cbeeaec7ef278e7d800b741

  wiktionary-en:
    title: English wordnet from Wiktionary
    holds: [wordnet]
    licence: CC BY-SA
    credit: The contributors of Wiktionary, in the Open Multilingual Wordnet (Bond & Foster 2013)
    mirror:
      path: wordnet/wn-wikt-eng.tab.xz
      checksum: content:4a7161310febe8c2d2906c2def5b8a6c756d64fc6b946ae7cbe60278e9b27d85
    download:
      url: https://raw.githubusercontent.com/omwn/omw-data/f75be19ec590da12a7a5665e361690b5badb7a25/wns/wikt/wn-wikt-eng.tab
      checksum: sha256:4a7161310febe8c2d2906c2def5b8a6c756d64fc6b946ae7cbe60278e9b27d85

  glasgow-norms:
    title: Glasgow Norms
    holds: [ratings]
    licence: not stated by this copy
    credit: Scott, Keitel, Becirspahic, Yao & Sereno 2019
    mirror:
      path: norms/GlasgowNorms.csv.xz
      checksum: content:c8808b4c16d3b091ab882269e7dfb1fc1bd69e2ae1eff5a5f04eed97b1dd90b6
    download:
      url: https://raw.githubusercontent.com/mllewis/IATLANG/451e273ec9adaf3ca6755108793f358958559c6c/data/study1a/raw/GlasgowNorms.csv
      checksum: sha256:c8808b4c16d3b091ab882269e7dfb1fc1bd69e2ae1eff5a5f04eed97b1dd90b6

  un-debates:
    title: UN General Debates
    holds: [dated]
    licence: CC0
    credit: Baturo, Dasandi & Mikhaylov 2017; Jankin, Baturo & Dasandi; doi:10.7910/DVN/0TJX8Y
    include: TXT/*/*.txt
    approximate: {megabytes: 80, words: 32_000_000}
    mirror:
      path: ungdc/UNGDC_1946-2024.tar.xz
      checksum: sha256:6a865bc30c8c0dcf3f684fb818f0331f663d2e19eccb50135729f874da54d546
    download:
      # A third party's copy of the release of 1946-2024. Harvard Dataverse gives its own only after a guestbook entry.
      url: https://github.com/SarahFranzen/Emotions_in_the_United_Nations_General_Debates/archive/3b277c419f85fd6e1f14f69a5fd29a3a6b59fc96.tar.gz
      filename: un-debates.tar.gz
      checksum: content:61e2ccb850252f003bfce8aad59c29904bcf94078f2b619541e1d164daa57986
      by_hand:
        files: [UNGDC_1946-*.tar.gz, UNGDC_1946-*.tgz, UNGDC_1946-*.tar]
        page: https://doi.org/10.7910/DVN/0TJX8Y

  eltec-en:
    title: ELTeC English novels
    holds: [dated]
    licence: texts public domain, markup CC BY 4.0
    credit: European Literary Text Collection, COST Action Distant Reading (CA16204), edited by Lou Burnard
    # The manual's figures and the checksum rest on 99 of the 100 novels.
    include: level1/*.xml !ENG18460_Reynolds.xml
    approximate: {megabytes: 60, words: 11_600_000}
    mirror:
      path: text/en/ELTeC-eng-level1.tar.xz
      checksum: &eltec-en content:f10e4cbf57b10a3b9faab452c23cb6457a4664ba2b775564731ad8c678652b68
    download:
      url: https://github.com/COST-ELTeC/ELTeC-eng/archive/3db3b6738a836f0e1b276b6c9703e42f4297f978.tar.gz
      filename: ELTeC-eng.tar.gz
      checksum: *eltec-en

  congressional-record:
    title: Congressional Record
    holds: [dated]
    licence: ODC-BY 1.0
    credit: Gentzkow, Shapiro & Taddy 2018, Congressional Record for the 43rd-114th Congresses
    approximate: {megabytes: 8000, words: 2_000_000_000}
    download:
      # The bound edition: Congresses 43 to 111, from 1873 to January 2011. No checksum is known.
      url: https://stacks.stanford.edu/file/druid:md374tz9962/hein-bound.zip

  google-books:
    title: Google Books
    holds: [dated]
    licence: CC BY 3.0
    credit: Google Books Ngram, English, July 2012; Michel et al. 2011; Lin et al. 2012
    approximate: {megabytes: 220_000, words: 470_000_000_000}
    shards:
      url: https://storage.googleapis.com/books/ngrams/books/
      mirror: ngrams/20120701
      # The ten shards named after a part of speech hold only tagged lines, and are not fetched.
      fivegrams:
        - googlebooks-eng-all-5gram-20120701-{0..9}.gz
        - googlebooks-eng-all-5gram-20120701-{a..z}_.gz
        - googlebooks-eng-all-5gram-20120701-{a..z}{a..z}.gz
        - googlebooks-eng-all-5gram-20120701-{other,punctuation}.gz
      unigrams:
        - googlebooks-eng-all-1gram-20120701-{a..z}.gz
        - googlebooks-eng-all-1gram-20120701-other.gz
      without: [googlebooks-eng-all-5gram-20120701-qk.gz]

  un-regions:
    title: Countries and their UN regions
    holds: [metadata]
    licence: CC BY-SA 4.0
    credit: lukes/ISO-3166-Countries-with-Regional-Codes, from ISO 3166 and the UN's M49 standard
    mirror:
      path: ungdc/iso3166-regions.csv.xz
      checksum: content:347bba35029f804f53780062052499781d267b8a5d887bf3b051e80a68390d6d
    download:
      url: https://raw.githubusercontent.com/lukes/ISO-3166-Countries-with-Regional-Codes/145f1ad3caff212ed25f42b0ee2c8b92a75af895/all/all.csv
      checksum: sha256:347bba35029f804f53780062052499781d267b8a5d887bf3b051e80a68390d6d

  garg-occupations:
    title: Women's share of US occupations
    holds: [occupations]
    licence: not stated; its authors ask for citation
    credit: Garg, Schiebinger, Jurafsky & Zou 2018, from the US census
    mirror:
      path: wordlists/garg2018/occupation_percentages_gender_occ1950.csv
      checksum: &occupations sha256:cc861c6bf7f0c0e3a86fe5641a64b08a6becc89bd35eebf2619aa43f62a1d5cd
    download:
      url: https://raw.githubusercontent.com/nikhgarg/EmbeddingDynamicStereotypes/b4382df6c9373868c2e1fc6f36f5f4606e0d47d9/data/occupation_percentages_gender_occ1950.csv
      checksum: *occupations

  weat:
    title: Word sets of the Word Embedding Association Test
    holds: [associations]
    licence: MIT
    credit: Caliskan, Bryson & Narayanan 2017, as the WEFE team packages them
    mirror:
      path: wordlists/weat/WEAT.json
      checksum: &weat sha256:1a4a448a1825b29c67a7ebb7733343084b015f5b8ed720b2d9e193840a3d49a1
    download:
      url: https://raw.githubusercontent.com/dccuchile/wefe/1998132a3e809481a7456d952f7473d191990946/wefe/datasets/data/WEAT.json
      checksum: *weat

  sotu:
    title: State of the Union
    holds: [dated]
    licence: public domain
    credit: Peters & Woolley, The American Presidency Project, through the sotu package
    approximate: {words: 2_000_000}
    builtin: sotu

  synthetic:
    title: Synthetic language
    holds: [text, treebank, wordlist]
    licence: MIT
    credit: Generated by genderlens; it is no real language
    builtin: synthetic

languages:
  synthetic:
    name: Synthetic language
    train: [synthetic]
    test: [synthetic]
    wordlist: synthetic
    wordlist_code: synthetic
