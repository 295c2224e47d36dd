"""Reads {"premise", "hypothesis"} lines, and prints for each the probability that the first entails the second.

Usage: entail.py MODEL, a name on Hugging Face or a folder. Needs torch and transformers.
"""

import json
import sys

import torch
from transformers import AutoModelForSequenceClassification, AutoTokenizer

tokenizer = AutoTokenizer.from_pretrained(sys.argv[1])
model = AutoModelForSequenceClassification.from_pretrained(sys.argv[1]).eval()
entailment = {label.lower(): index for label, index in model.config.label2id.items()}["entailment"]

for line in sys.stdin.buffer:
    pair = json.loads(line)
    tokens = tokenizer(pair["premise"], pair["hypothesis"], truncation="only_first", return_tensors="pt")
    with torch.inference_mode():
        print(model(**tokens).logits[0].softmax(0)[entailment].item(), flush=True)
